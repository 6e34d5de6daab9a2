/*
 * rules.h
 *		What one policy hides and filters, whoever it covers. Internal to access.
 */
#ifndef METRIC_AGENT_RULES_H
#define METRIC_AGENT_RULES_H

#include "nodes/bitmapset.h"

#include "access/access.h"

/* Parts of a layer, by their indexes. */
typedef struct LayerParts
{
	Bitmapset *models;
	Bitmapset *metrics;
	Bitmapset *dimensions;
	Bitmapset *entities;
} LayerParts;

typedef struct Rules
{
	Policy *policy;
	LayerParts hidden; /* with all that is built on them */
	List *columns;	   /* ColumnName: those denied or masked */
} Rules;

/* What an entry of deny or mask names. All are empty if it names nothing. */
typedef struct Target
{
	Metric *metric;
	List *dimensions;
	ColumnName *column;
} Target;

/* A policy as it applies to one call. */
typedef struct Grant
{
	const Rules *rules;
	Doc *rows; /* the policy's, with each look-up replaced by its values */
} Grant;

extern Target rules_target(const Layer *layer, const char *name);
extern Rules *rules_make(Layer *layer, Policy *policy);
extern bool rules_allow(const Rules *rules, const Reads *reads);
extern bool rules_hide_column(const Rules *rules, TableName table, const char *name);

extern bool policy_restricts(const Policy *policy);

/* Whether a model's entry in a policy's rows opens all of them. */
extern bool rows_are_all(const Doc *entry);

#endif
