-- name: SaveGrounds :exec
INSERT INTO grounds (case_id, round, plan_id, rules, grounds) VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (case_id, round) DO UPDATE SET plan_id = $3, rules = $4, grounds = $5;

-- name: RulesOfPlan :one
-- Without such a plan, it is the case's latest.
SELECT plan_id, rules FROM grounds WHERE case_id = $1 ORDER BY plan_id = $2 DESC, round DESC LIMIT 1;

-- name: LatestGrounds :many
SELECT g.case_id, g.grounds FROM grounds g JOIN cases c USING (case_id) WHERE g.round = 0 ORDER BY c.opened_at DESC LIMIT $1;

-- name: CountGrounds :one
SELECT count(*)::integer FROM grounds WHERE round = 0;
