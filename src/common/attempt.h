/*
 * attempt.h
 *		Turning an error into a value.
 */
#ifndef METRIC_AGENT_ATTEMPT_H
#define METRIC_AGENT_ATTEMPT_H

typedef void (*AttemptFunction)(void *argument);

/*
 * Runs the function in a subtransaction and the caller's memory context. Returns the error that
 * it raised, or NULL. A cancel is raised again, so that no caller can swallow one.
 */
extern ErrorData *attempt(AttemptFunction function, void *argument);

/* The same, giving the error's message and hint as sentences. */
extern const char *attempt_problem(AttemptFunction function, void *argument);

#endif
