-- Version 5: what the report shows of a body: see illustrations.h.

CREATE TABLE illustrations (
    run_id  INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    body    TEXT NOT NULL,
    kind    TEXT NOT NULL, -- 'tile', 'still' or 'turntable'
    code    TEXT,          -- this and the next three tell a finding; a tile has only a pose
    place   TEXT,
    pose    TEXT,
    clip    TEXT,
    caption TEXT,
    content INTEGER NOT NULL REFERENCES blobs
);
CREATE INDEX illustrations_by_run ON illustrations (run_id);
CREATE INDEX illustrations_by_content ON illustrations (content);
