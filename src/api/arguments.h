/*
 * arguments.h
 *		Between SQL's arguments and results and the extension's own types.
 */
#ifndef METRIC_AGENT_ARGUMENTS_H
#define METRIC_AGENT_ARGUMENTS_H

#include "fmgr.h"

#include "answer/call.h"

/* These raise on SQL's NULL, calling the argument by its name. */
extern Datum argument_datum(FunctionCallInfo fcinfo, int position, const char *name);
extern char *argument_text(FunctionCallInfo fcinfo, int position, const char *name);
extern Doc *argument_doc(FunctionCallInfo fcinfo, int position, const char *name);

/* The same, within the limit on a request's size. */
extern Doc *argument_request(FunctionCallInfo fcinfo, int position);

/* NULL for SQL's NULL. */
extern Doc *argument_options(FunctionCallInfo fcinfo, int position);

/*
 * Returns a set of rows, each an array of scalars, with arrays for text[] columns.
 * Where the function returns SETOF text, each row is a string.
 */
extern Datum return_rows(FunctionCallInfo fcinfo, const Doc *rows);

/*
 * Returns the "rows" that the work leaves in the answer's evidence. It runs as a call, for the same
 * admission and the same discreet failures, but leaves no receipt.
 */
extern Datum return_listing(FunctionCallInfo fcinfo, CallWork work, const Doc *argument);

#endif
