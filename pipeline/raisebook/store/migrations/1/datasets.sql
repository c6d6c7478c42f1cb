-- One row for each commit. `content` is a digest of its description and all its lines.
CREATE TABLE datasets (repo VARCHAR, sha VARCHAR, content VARCHAR, description VARCHAR);

-- JSON objects, in the order of the exported files.
CREATE TABLE records (repo VARCHAR, sha VARCHAR, line VARCHAR USING COMPRESSION zstd);
CREATE TABLE evidence (repo VARCHAR, sha VARCHAR, line VARCHAR USING COMPRESSION zstd);
CREATE TABLE skipped (repo VARCHAR, sha VARCHAR, line VARCHAR USING COMPRESSION zstd);

-- What was once published stays as it was, so rows of these are never changed or deleted.
CREATE TABLE slugs (repo VARCHAR, id VARCHAR, slug VARCHAR);
CREATE TABLE stamps (digest VARCHAR, first_seen VARCHAR);
CREATE TABLE exports (digest VARCHAR, manifest VARCHAR);  -- The manifest's SHA-256 for each content.
