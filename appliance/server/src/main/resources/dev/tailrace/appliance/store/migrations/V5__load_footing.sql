-- Whether the source has been let off log that only the agent's spool has.
ALTER TABLE pipelines ADD log_released BOOLEAN DEFAULT FALSE NOT NULL;
-- What has happened to the current load that keeps a start from simply resuming it.
ALTER TABLE pipelines ADD setbacks_json VARCHAR DEFAULT '[]' NOT NULL;

-- The identity of the database that the load came from, and the tables that it writes on each target.
ALTER TABLE pipeline_loads ADD source VARCHAR;
ALTER TABLE pipeline_loads ADD written_json VARCHAR DEFAULT '[]' NOT NULL;
