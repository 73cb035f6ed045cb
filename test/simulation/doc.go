// Package simulation runs the real planners against a model of the API server, the nodes and the games,
// in simulated time. Every delay is drawn from the run's seed, so controllers act in any order and on
// stale views, and a run can be repeated exactly:
//
//	SEED=1234 go test ./test/simulation
package simulation
