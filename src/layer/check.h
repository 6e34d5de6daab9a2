/*
 * check.h
 *		metric_check(): trying the loaded layer against the warehouse.
 *
 * A check is a function in the table in check.c. It reports findings and goes on; an error that it
 * lets escape becomes a finding too.
 */
#ifndef METRIC_AGENT_CHECK_H
#define METRIC_AGENT_CHECK_H

#include "access/access.h"

typedef enum Severity
{
	SEVERITY_ERROR,	  /* some request fails, or gives a wrong number */
	SEVERITY_WARNING, /* answers are slower or less certain than they could be */
	SEVERITY_NOTE
} Severity;

typedef struct Check
{
	Asker *asker; /* an owner */
	Layer *layer;
	const char *name; /* of the check under way */
	List *broken;	  /* models, dimensions and metrics that are already reported as unusable */
	Doc *findings[SEVERITY_NOTE + 1];
} Check;

/* The object is a name from the layer. The text gives the cause, then the remedy. */
extern void check_report(Check *check, Severity severity, const char *object, const char *format,
						 ...) pg_attribute_printf(4, 5);

/* Runs a function, and reports an error that it raises. False if it did. */
extern bool check_attempt(Check *check, const char *object, AttemptFunction function,
						  void *argument);

/* Whether it reads something that is already reported, so that trying it would only repeat that. */
extern bool check_metric_is_broken(const Check *check, Metric *metric);

/* Runs the named check, or all for NULL. Gives rows of severity, check, object and message. */
extern Doc *check_layer(const char *name);

/* check_tables.c */
extern void check_tables(Check *check);
extern void check_keys(Check *check);
extern void check_spines(Check *check);

/* check_lanes.c */
extern void check_listed_tables(Check *check);
extern void check_relationships(Check *check);
extern void check_blocks(Check *check);

/* question/check_words.c */
extern void check_collisions(Check *check);
extern void check_near_misses(Check *check);

/* check_requests.c */
extern void check_feeds(Check *check);
extern void check_metrics(Check *check);
extern void check_requests(Check *check);

#endif
