-- The orders about single tables that still matter, and the last serial that was given.
ALTER TABLE pipeline_loads ADD orders_json VARCHAR DEFAULT '[]' NOT NULL;
ALTER TABLE pipeline_loads ADD last_order BIGINT DEFAULT 0 NOT NULL;
-- The tables that the patterns select and that could not be added, each with the reason.
ALTER TABLE pipeline_loads ADD outsiders_json VARCHAR DEFAULT '[]' NOT NULL;
-- The targets and their tables as they were when the pipeline last paused or failed.
ALTER TABLE pipeline_loads ADD resting_json VARCHAR DEFAULT '[]' NOT NULL;

-- Counts and names of columns. Keys stay on the agent.
CREATE TABLE compare_runs (
    pipeline_id VARCHAR NOT NULL REFERENCES pipelines ON DELETE CASCADE,
    id          VARCHAR NOT NULL,
    line        BIGINT GENERATED ALWAYS AS IDENTITY,
    running     BOOLEAN NOT NULL,
    run_json    VARCHAR NOT NULL,
    PRIMARY KEY (pipeline_id, id)
);

CREATE TABLE schema_events (
    pipeline_id  VARCHAR NOT NULL REFERENCES pipelines ON DELETE CASCADE,
    target       VARCHAR NOT NULL,
    table_schema VARCHAR NOT NULL,
    table_name   VARCHAR NOT NULL,
    -- A new load has new ledgers, which may use an id again.
    load_epoch   BIGINT NOT NULL,
    id           VARCHAR NOT NULL,
    line         BIGINT GENERATED ALWAYS AS IDENTITY,
    event_json   VARCHAR NOT NULL,
    PRIMARY KEY (pipeline_id, target, table_schema, table_name, load_epoch, id)
);

-- Each pipeline's running or latest cut-over.
CREATE TABLE cutovers (
    pipeline_id  VARCHAR PRIMARY KEY REFERENCES pipelines ON DELETE CASCADE,
    cutover_json VARCHAR NOT NULL
);
