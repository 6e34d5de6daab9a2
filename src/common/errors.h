/*
 * errors.h
 *		The extension's own SQLSTATEs. Applications match on them, so they never change.
 */
#ifndef METRIC_AGENT_ERRORS_H
#define METRIC_AGENT_ERRORS_H

/* Declines, one per kind. */
#define ERRCODE_METRIC_NOT_IN_DATA MAKE_SQLSTATE('M', 'A', '1', '0', '1')
#define ERRCODE_METRIC_FORECAST MAKE_SQLSTATE('M', 'A', '1', '0', '2')
#define ERRCODE_METRIC_NO_DEFINITION MAKE_SQLSTATE('M', 'A', '1', '0', '3')
#define ERRCODE_METRIC_STALE MAKE_SQLSTATE('M', 'A', '1', '0', '4')
#define ERRCODE_METRIC_FORBIDDEN MAKE_SQLSTATE('M', 'A', '1', '0', '5')

/* Bad input. */
#define ERRCODE_METRIC_INVALID_REQUEST MAKE_SQLSTATE('M', 'A', '2', '0', '1')
#define ERRCODE_METRIC_INVALID_LAYER MAKE_SQLSTATE('M', 'A', '2', '0', '2')
#define ERRCODE_METRIC_NO_LAYER MAKE_SQLSTATE('M', 'A', '2', '0', '3')

/* Failures that PostgreSQL has no code for. */
#define ERRCODE_METRIC_TOO_MANY_ROWS MAKE_SQLSTATE('M', 'A', '3', '0', '1')
#define ERRCODE_METRIC_CONTRACT_MISMATCH MAKE_SQLSTATE('M', 'A', '3', '0', '2')
#define ERRCODE_METRIC_TIMEOUT MAKE_SQLSTATE('M', 'A', '3', '0', '3')
#define ERRCODE_METRIC_MODEL_UNAVAILABLE MAKE_SQLSTATE('M', 'A', '3', '0', '4')
#define ERRCODE_METRIC_STEP_LIMIT MAKE_SQLSTATE('M', 'A', '3', '0', '5')
#define ERRCODE_METRIC_VERSION_MISMATCH MAKE_SQLSTATE('M', 'A', '3', '0', '6')

#endif
