-- +goose Up

-- What the latest plan of each round of a case was made with.
CREATE TABLE grounds (
    case_id text NOT NULL REFERENCES cases,
    round   integer NOT NULL,
    plan_id text NOT NULL,
    rules   text NOT NULL, -- the hash of the recipes, swaps and settings
    grounds jsonb,         -- of the first round only: enough to plan it again, and nothing of any customer
    PRIMARY KEY (case_id, round)
);
