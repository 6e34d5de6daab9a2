/*
 * verify.h
 *		Checking a layer's policies as it loads.
 */
#ifndef METRIC_AGENT_ACCESS_VERIFY_H
#define METRIC_AGENT_ACCESS_VERIFY_H

#include "layer/loader.h"

/* Spells out the tables that a policy's look-ups name, as the load's options map them. */
extern void policy_qualify_lookups(Loader *loader, Doc *rows);

extern void policies_verify(Loader *loader, Layer *layer);

#endif
