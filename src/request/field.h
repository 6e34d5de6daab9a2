/*
 * field.h
 *		The parts of reading a request that the compiler needs too, for the layer's own filters.
 */
#ifndef METRIC_AGENT_FIELD_H
#define METRIC_AGENT_FIELD_H

#include "request/frame.h"

#define METRIC_TIME "metric_time"

/* Splits off a name's grain or date part. The field has no route, and no grain unless one is named.
 */
extern Field *field_parse(const Layer *layer, const char *name);

/* metric_time at a grain. */
extern Field *field_of_time(Grain grain);

/* The grain of metric_time when none is named. */
extern Grain field_default_grain(const List *metrics);

/* The dimension that a measure is counted on behaves exactly as metric_time does. */
extern bool field_is_time_of(const Field *field, Layer *layer, const Measure *measure);

/* A row filter's Filters. Its values are the owner's, so they are not looked up. */
extern List *filters_of_policy(Asker *asker, Model *model, const Doc *written);

/* The times that land in the period when moved forward by the window. */
extern List *period_shift_back(Asker *asker, const List *period, TimeWindow window);

#endif
