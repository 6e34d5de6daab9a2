/*
 * template.h
 *		MetricFlow's template calls, such as {{ Dimension('a__b') }}. Internal to the guard.
 */
#ifndef METRIC_AGENT_TEMPLATE_H
#define METRIC_AGENT_TEMPLATE_H

#include "guard/expression.h"

/* The text with $1, $2, ... for its templates, whose References go in *templates. Raises. */
extern char *template_replace_all(const char *text, List **templates);

#endif
