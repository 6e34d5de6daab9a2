/*
 * checks.h
 *		metric_check's tests of settling windows, copied times, routes and rollups.
 */
#ifndef METRIC_AGENT_WAREHOUSE_CHECKS_H
#define METRIC_AGENT_WAREHOUSE_CHECKS_H

#include "layer/check.h"

extern void check_settling(Check *check);
extern void check_copies(Check *check);
extern void check_shipping(Check *check);
extern void check_rollups(Check *check);

#endif
