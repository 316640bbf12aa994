-- +goose Up
-- Where a runner runs the agent, as JSON, and which run of it listened last. Both are empty for any other agent.
ALTER TABLE agents ADD COLUMN workplace TEXT NOT NULL DEFAULT '';
ALTER TABLE agents ADD COLUMN run_id TEXT NOT NULL DEFAULT '';
-- The runner that this run belongs to, and the last seq that a different runner may have acted on.
ALTER TABLE agents ADD COLUMN runner_id TEXT NOT NULL DEFAULT '';
ALTER TABLE agents ADD COLUMN inherited_seq BIGINT NOT NULL DEFAULT 0;

-- What the turn did that a message answers with, as JSON, or empty.
ALTER TABLE messages ADD COLUMN record TEXT NOT NULL DEFAULT '';
-- An aside is for the owner alone: a runner's request, or something that the runner itself says.
ALTER TABLE messages ADD COLUMN aside BOOLEAN NOT NULL DEFAULT FALSE;

-- An approval's labelled choices, as a JSON array, and the number of the one that the owner picked.
ALTER TABLE requests ADD COLUMN choices TEXT NOT NULL DEFAULT 'null';
ALTER TABLE requests ADD COLUMN must_choose BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE requests ADD COLUMN choice BIGINT NOT NULL DEFAULT 0;
-- The run of a runner that waits for the outcome, or empty.
ALTER TABLE requests ADD COLUMN run_id TEXT NOT NULL DEFAULT '';
CREATE INDEX requests_pending_by_agent ON requests (agent_id) WHERE status = 'pending';
