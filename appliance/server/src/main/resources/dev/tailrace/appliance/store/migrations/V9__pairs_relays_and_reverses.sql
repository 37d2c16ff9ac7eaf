CREATE TABLE pairs (
    primary_agent      VARCHAR PRIMARY KEY REFERENCES agents ON DELETE CASCADE,
    standby_agent      VARCHAR NOT NULL UNIQUE REFERENCES agents ON DELETE CASCADE,
    takeover_seconds   INT NOT NULL,
    takeovers          BIGINT DEFAULT 0 NOT NULL,
    last_takeover_json VARCHAR,
    -- Whether the last takeover followed a silence, and so was nobody's wish.
    unplanned          BOOLEAN DEFAULT FALSE NOT NULL
);

-- Who took over from a primary that was revoked. It outlives that agent, since pipeline files go on naming it.
CREATE TABLE successions (
    agent     VARCHAR PRIMARY KEY,
    successor VARCHAR NOT NULL REFERENCES agents ON DELETE CASCADE
);

-- Where it is dialled, if it listens for relays.
ALTER TABLE agents ADD relay_address VARCHAR;

-- The agent that reads the source, if that is another than the pipeline's own.
ALTER TABLE pipelines ADD capture_agent VARCHAR;
CREATE INDEX pipelines_by_capture_agent ON pipelines (capture_agent);
-- As log_released, by the capture agent's word.
ALTER TABLE pipelines ADD capture_released BOOLEAN DEFAULT FALSE NOT NULL;

-- The name of the pipeline whose way back it is.
ALTER TABLE pipelines ADD reverse_of VARCHAR;
CREATE INDEX pipelines_by_reverse_of ON pipelines (reverse_of);
