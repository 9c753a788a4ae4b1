-- Version 4: what the gate needs to tell what moved.

CREATE TABLE records (
    run_id  INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    body    TEXT, -- NULL for the solver
    size    REAL, -- the body's
    content INTEGER NOT NULL REFERENCES blobs -- see skin_record.h and answer_record.h
);
CREATE INDEX records_by_run ON records (run_id);
CREATE INDEX records_by_content ON records (content);

-- The worst of the cases that another run can have measured too: see CasePeaks in result.h.
CREATE TABLE peaks (
    result_id       INTEGER PRIMARY KEY REFERENCES results ON DELETE CASCADE,
    is_fixed        INTEGER NOT NULL,
    own             INTEGER NOT NULL REFERENCES blobs, -- JSON: [[case, value], ...]
    reference       INTEGER NOT NULL REFERENCES blobs, -- likewise
    reference_cases INTEGER NOT NULL,
    revisited       INTEGER NOT NULL,
    revisited_value REAL
);
CREATE INDEX peaks_by_own ON peaks (own);
CREATE INDEX peaks_by_reference ON peaks (reference);

-- What `skin sync` said of the staged poses, but for those that were identical.
CREATE TABLE staged_poses (
    run_id     INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    path       TEXT NOT NULL,
    difference TEXT NOT NULL,
    turn_deg   REAL
);
CREATE INDEX staged_poses_by_run ON staged_poses (run_id);
