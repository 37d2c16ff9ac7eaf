CREATE TABLE api_tokens (
    name       VARCHAR PRIMARY KEY,
    token_hash VARCHAR NOT NULL UNIQUE,
    email      VARCHAR NOT NULL REFERENCES users ON DELETE CASCADE,
    role       VARCHAR NOT NULL,
    created_at TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    expires_at TIMESTAMP(9) WITH TIME ZONE,
    used_at    TIMESTAMP(9) WITH TIME ZONE
);

-- No foreign key: an entry outlives its user and its subject.
CREATE TABLE audit_log (
    id      BIGINT PRIMARY KEY,
    done_at TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    doer    VARCHAR NOT NULL,
    token   VARCHAR,
    address VARCHAR NOT NULL,
    action  VARCHAR NOT NULL,
    subject VARCHAR NOT NULL,
    detail  VARCHAR NOT NULL,
    outcome VARCHAR NOT NULL
);
CREATE SEQUENCE audit_ids;
CREATE INDEX audit_log_newest_first ON audit_log (id DESC);
CREATE INDEX audit_log_by_age ON audit_log (done_at);

CREATE TABLE alerts (
    id          BIGINT PRIMARY KEY,
    -- Null while it is open.
    resolved_at TIMESTAMP(9) WITH TIME ZONE,
    alert_json  VARCHAR NOT NULL
);
CREATE SEQUENCE alert_ids;
CREATE INDEX alerts_by_end ON alerts (resolved_at DESC);

CREATE TABLE channels (
    name         VARCHAR PRIMARY KEY,
    -- Sealed whole, since a webhook's URL is often a secret.
    sealed_spec  VARBINARY NOT NULL,
    delivered_at TIMESTAMP(9) WITH TIME ZONE
);

-- What each channel has yet to take, in order.
CREATE TABLE notices (
    line        BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    channel     VARCHAR NOT NULL REFERENCES channels ON DELETE CASCADE,
    made_at     TIMESTAMP(9) WITH TIME ZONE NOT NULL,
    notice_json VARCHAR NOT NULL
);

-- At most one row.
CREATE TABLE version_policy (
    policy_json VARCHAR NOT NULL
);
