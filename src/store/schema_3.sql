-- Version 3: the table of poses and clips, and staged findings.

DROP VIEW v_findings;
CREATE VIEW v_findings AS
SELECT run_id AS run, position AS finding, body, code, severity, waived, place, cause,
       bones, harm_cm, message, fix, pose, clip, time_s, properties,
       name = 'skin.staged_poses' AS staged
FROM findings JOIN results ON results.id = result_id;

-- How each pose or clip fared in a result. A body's results share their names.
CREATE TABLE named_cases (
    result_id INTEGER PRIMARY KEY REFERENCES results ON DELETE CASCADE,
    kind      TEXT NOT NULL,
    names     INTEGER NOT NULL REFERENCES blobs, -- JSON
    outcomes  INTEGER NOT NULL REFERENCES blobs  -- JSON: see NamedCase in named_case.h
);
CREATE INDEX named_cases_by_names ON named_cases (names);
CREATE INDEX named_cases_by_outcomes ON named_cases (outcomes);

CREATE TABLE cells (
    result_id  INTEGER NOT NULL REFERENCES results ON DELETE CASCADE, -- the most telling
    number     INTEGER NOT NULL, -- of its case there
    kind       TEXT NOT NULL,
    name       TEXT NOT NULL,
    verdict    TEXT NOT NULL,
    share      REAL,
    properties TEXT, -- JSON; this and the rest are NULL for a pass
    findings   TEXT, -- JSON
    time_s     REAL,
    PRIMARY KEY (result_id, number)
) WITHOUT ROWID;

CREATE VIEW v_cells AS
SELECT run_id AS run, body, kind, number, cells.name, cells.verdict, share, properties, findings,
       time_s,
       (SELECT min(id) FROM examples WHERE examples.result_id = cells.result_id
        AND examples.number = cells.number AND cells.verdict IN ('fail', 'staged', 'warn'))
       AS failure
FROM cells JOIN results ON results.id = result_id;
