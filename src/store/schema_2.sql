-- Version 2: findings, and which edition of the skin checks measured a run.

ALTER TABLE runs ADD COLUMN skin_edition INTEGER NOT NULL DEFAULT 1;

-- What each result saw, from which shards are diagnosed when they are joined.
CREATE TABLE symptoms (
    result_id INTEGER PRIMARY KEY REFERENCES results ON DELETE CASCADE,
    lines     INTEGER NOT NULL REFERENCES blobs -- of JSON: see Symptom in symptom.h
);
CREATE INDEX symptoms_by_lines ON symptoms (lines);

CREATE TABLE findings (
    result_id  INTEGER NOT NULL REFERENCES results ON DELETE CASCADE, -- the most telling
    position   INTEGER NOT NULL, -- in its run, from 1 for the worst
    code       TEXT NOT NULL,
    severity   TEXT NOT NULL,
    waived     INTEGER NOT NULL,
    place      TEXT NOT NULL,
    cause      TEXT NOT NULL,
    bones      TEXT NOT NULL, -- JSON
    harm_cm    REAL,
    message    TEXT NOT NULL,
    fix        TEXT NOT NULL,
    pose       TEXT,
    clip       TEXT,
    time_s     REAL,
    properties TEXT NOT NULL -- JSON
);
CREATE INDEX findings_by_result ON findings (result_id);

CREATE VIEW v_findings AS
SELECT run_id AS run, position AS finding, body, code, severity, waived, place, cause,
       bones, harm_cm, message, fix, pose, clip, time_s, properties
FROM findings JOIN results ON results.id = result_id;
