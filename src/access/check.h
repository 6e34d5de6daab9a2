/*
 * check.h
 *		metric_check()'s test of the layer's policies.
 */
#ifndef METRIC_AGENT_ACCESS_CHECK_H
#define METRIC_AGENT_ACCESS_CHECK_H

#include "layer/check.h"

extern void check_policies(Check *check);

#endif
