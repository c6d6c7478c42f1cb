-- Every reply of a model, as it came. Nothing deletes from this table.
CREATE TABLE replies (
    id VARCHAR NOT NULL,
    repo VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    prompt_version VARCHAR NOT NULL,
    received_at VARCHAR NOT NULL,
    subjects VARCHAR NOT NULL, -- JSON: the errors asked about, in the order of their labels.
    content VARCHAR NOT NULL,
    prompt_tokens BIGINT NOT NULL,
    completion_tokens BIGINT NOT NULL
);

-- Work handed to a Batch API and not yet collected.
CREATE TABLE batches (
    input_file VARCHAR NOT NULL,
    repo VARCHAR NOT NULL,
    endpoint VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    prompt_version VARCHAR NOT NULL,
    requests VARCHAR NOT NULL, -- JSON: each request's subjects, by its id.
    batch_id VARCHAR -- Null until the service has confirmed the batch.
);
