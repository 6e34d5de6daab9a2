/*
 * scan.h
 *		One model's rows, as a clearance shows them, with the joins that its reader turns out to
 *		need.
 *
 * Every read of a model goes through here, so row filters and masks cannot be forgotten. Ask for
 * values first and for the FROM clause last.
 */
#ifndef METRIC_AGENT_SCAN_H
#define METRIC_AGENT_SCAN_H

#include "compile/compile.h"

typedef struct Scan Scan;

/* A scan for a statement of its own, such as a look-up. */
extern Scan *scan_open(Asker *asker, const Clearance *clearance, Model *model);

/* Each returns SQL that binds as one term. */
extern const char *scan_expression(Scan *scan, const char *layer_sql);
extern const char *scan_value(Scan *scan, const Route *route);
extern const char *scan_local_time(Scan *scan, const Route *route); /* a date or a timestamp */
extern const char *scan_metric_filter(Scan *scan, const Metric *simple_metric); /* NULL if none */

extern void scan_require(Scan *scan, const char *condition);

/* "FROM ... WHERE ..." */
extern char *scan_from_where(Scan *scan);

/* Wraps SQL built on a scan from scan_open. */
extern Statement *scan_statement(Scan *scan, const char *sql);

#endif
