/*
 * waiver.h
 *		Letting one statement read rollups, on whose tables no asker has any privilege.
 */
#ifndef METRIC_AGENT_WAIVER_H
#define METRIC_AGENT_WAIVER_H

#include "compile/compile.h"

/* Holds until waiver_end, which must be called on every path. */
extern void waiver_begin(const Statement *statement);
extern void waiver_end(void);
extern bool waiver_is_active(void);

#endif
