/*
 * owners.h
 *		Who owns the layer. Internal to access.
 */
#ifndef METRIC_AGENT_OWNERS_H
#define METRIC_AGENT_OWNERS_H

extern bool owners_include(Oid role);

#endif
