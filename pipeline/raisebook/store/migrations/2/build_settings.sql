-- The user's own notes, which every later build of the repository applies.
CREATE TABLE note_folders (repo VARCHAR PRIMARY KEY, folders VARCHAR[] NOT NULL);

-- The --source of each dataset, without credentials. Null is the repository on GitHub.
-- A dataset that was built in format 1 has no row.
CREATE TABLE build_sources (repo VARCHAR, sha VARCHAR, source VARCHAR, PRIMARY KEY (repo, sha));
