/*
 * quota.h
 *		The limit on a role's calls to a model.
 */
#ifndef METRIC_AGENT_MODEL_QUOTA_H
#define METRIC_AGENT_MODEL_QUOTA_H

/* Counts one call, or raises MODEL_UNAVAILABLE if the role has none left in this clock hour. */
extern void quota_spend(Oid role);

#endif
