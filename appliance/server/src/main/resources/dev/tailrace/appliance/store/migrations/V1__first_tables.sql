-- Names given to init, which every server certificate covers.
CREATE TABLE server_names (
    name VARCHAR PRIMARY KEY
);

CREATE TABLE users (
    email           VARCHAR PRIMARY KEY,
    role            VARCHAR NOT NULL,
    password_hash   VARCHAR NOT NULL,
    -- Null unless the password is temporary.
    temporary_until TIMESTAMP(9) WITH TIME ZONE,
    signed_in_at    TIMESTAMP(9) WITH TIME ZONE
);

CREATE TABLE sessions (
    token_hash VARCHAR PRIMARY KEY,
    email      VARCHAR NOT NULL REFERENCES users ON DELETE CASCADE,
    expires_at TIMESTAMP(9) WITH TIME ZONE NOT NULL
);

CREATE TABLE join_codes (
    code_hash  VARCHAR PRIMARY KEY,
    expires_at TIMESTAMP(9) WITH TIME ZONE NOT NULL
);

CREATE TABLE agents (
    name         VARCHAR PRIMARY KEY,
    standing     VARCHAR NOT NULL,
    fingerprint  VARCHAR NOT NULL UNIQUE,
    certificate  VARCHAR NOT NULL,
    valid_until  TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    host         VARCHAR NOT NULL,
    version      VARCHAR NOT NULL,
    engines_json VARCHAR NOT NULL,
    last_seen_at TIMESTAMP(9) WITH TIME ZONE NOT NULL
);

CREATE TABLE connections (
    name            VARCHAR PRIMARY KEY,
    engine          VARCHAR NOT NULL,
    fields_json     VARCHAR NOT NULL,
    secret          VARCHAR,
    sealed_password VARBINARY,
    CHECK (secret IS NULL OR sealed_password IS NULL)
);

CREATE TABLE pipelines (
    id            VARCHAR PRIMARY KEY,
    name          VARCHAR NOT NULL UNIQUE,
    -- No foreign key: a pipeline may name an agent that has yet to join.
    agent         VARCHAR NOT NULL,
    spec_json     VARCHAR NOT NULL,
    -- What the agent is told. The goal is null until the first start.
    goal          VARCHAR,
    command       BIGINT DEFAULT 0 NOT NULL,
    epoch         BIGINT DEFAULT 0 NOT NULL,
    load_epoch    BIGINT DEFAULT 0 NOT NULL,
    empty_targets BOOLEAN DEFAULT FALSE NOT NULL,
    -- What users are shown.
    state         VARCHAR DEFAULT 'CREATED' NOT NULL,
    fault_json    VARCHAR,
    -- The state that the agent last reported for the current command.
    answer        VARCHAR,
    reported_at   TIMESTAMP(9) WITH TIME ZONE
);
CREATE INDEX pipelines_by_agent ON pipelines (agent);

CREATE TABLE pipeline_connections (
    pipeline_id VARCHAR NOT NULL REFERENCES pipelines ON DELETE CASCADE,
    connection  VARCHAR NOT NULL REFERENCES connections,
    role        VARCHAR NOT NULL,
    PRIMARY KEY (pipeline_id, connection)
);

-- The source tables of the current load. They may be thousands, so they stay out of the row that every report reads.
CREATE TABLE pipeline_loads (
    pipeline_id VARCHAR PRIMARY KEY REFERENCES pipelines ON DELETE CASCADE,
    tables_json VARCHAR NOT NULL
);

CREATE TABLE pipeline_log (
    pipeline_id VARCHAR NOT NULL REFERENCES pipelines ON DELETE CASCADE,
    -- Counts up without gaps within a pipeline.
    line        BIGINT NOT NULL,
    logged_at   TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    level       VARCHAR NOT NULL,
    message     VARCHAR NOT NULL,
    PRIMARY KEY (pipeline_id, line)
);
