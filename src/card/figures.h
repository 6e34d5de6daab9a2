/*
 * figures.h
 *		An answer's columns and cells as people read them.
 *
 * Nothing about the document is trusted: any key may be missing, or hold anything.
 */
#ifndef METRIC_AGENT_FIGURES_H
#define METRIC_AGENT_FIGURES_H

#include "card/sheet.h"

typedef struct Figure
{
	int position;
	const char *name;
	const char *role;	/* as in column_info; "group" or "metric" is inferred where it has none */
	const char *metric; /* or NULL */
	const char *label;	/* clean, and unlike any other column's */
	const char *unit;	/* clean; NULL for none, and for a percentage */
	const char *grain;	/* or NULL */
	bool is_measure;	/* it holds quantities, which are rounded and set to the right */
	bool is_percent;	/* its cells are fractions */
	int decimals;
} Figure;

extern List *figures_read(const Doc *document);
extern bool figure_has_role(const Figure *figure, const char *role);

/* The row's cell in this column, if it is a number. */
extern bool figure_value(const Figure *figure, const Doc *row, double *value);

/* The row's cell as clean text, without and with its unit. */
extern const char *figure_text(const Figure *figure, const Doc *row);
extern const char *figure_quantity(const Figure *figure, const Doc *row);

#endif
