/*
 * shipping.h
 *		Making the planner leave joins and aggregates to a foreign server.
 */
#ifndef METRIC_AGENT_SHIPPING_H
#define METRIC_AGENT_SHIPPING_H

/* Call under identity_assume, whose restore undoes the settings; end on every path. */
extern void shipping_begin(void);
extern void shipping_end(void);

#endif
