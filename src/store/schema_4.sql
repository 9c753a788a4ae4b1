-- Version 4: what the gate needs to tell what moved.

CREATE TABLE records (
    run_id  INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    body    TEXT, -- NULL for the solver
    content INTEGER NOT NULL REFERENCES blobs -- see skin_record.h and answer_record.h
);
CREATE INDEX records_by_run ON records (run_id);
CREATE INDEX records_by_content ON records (content);
