/*
 * verify.h
 *		Shared by the verify*.c files.
 */
#ifndef METRIC_AGENT_VERIFY_H
#define METRIC_AGENT_VERIFY_H

#include "guard/expression.h"
#include "layer/stages.h"

extern const Doc *verify_row(const Loader *loader, const char *table, int index);
extern void verify_charge_sql(Loader *loader, const Doc *where, const char *text);
extern Expression *verify_sql(Loader *loader, const Doc *where, const char *text);

/* Checks a row's expr, and returns the names that it uses. */
extern List *verify_expr(Loader *loader, const Doc *row);

/* False if some metric has a broken reference or is part of a cycle, so is not safe to walk. */
extern bool verify_metrics(Loader *loader, Layer *layer);

/* A feed's query runs as whoever asks, so it may also call only functions that compute a value. */
extern void verify_select(Loader *loader, const Doc *where, const char *text, bool is_feed);

#endif
