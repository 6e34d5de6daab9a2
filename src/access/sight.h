/*
 * sight.h
 *		What a role sees of the layer, cached per backend. Internal to access.
 */
#ifndef METRIC_AGENT_SIGHT_H
#define METRIC_AGENT_SIGHT_H

#include "access/rules.h"

typedef struct Sight
{
	MemoryContext context;
	const char *key; /* differs for each role, and whenever what it sees may have changed */
	bool is_owner;
	bool is_admitted;
	List *role_names; /* its own, and those whose privileges it inherits */
	List *rules;	  /* Rules, of the policies that cover it */

	LayerParts allowed; /* by some policy: what row-level security lets through */
	LayerParts *shown;	/* what the catalog then shows the role; NULL until first needed */
} Sight;

/* Valid until the transaction ends. The first leaves shown out, for row-level security's use. */
extern Sight *sight_of_policies(Layer *layer, Oid role);
extern Sight *sight_of_catalog(Layer *layer, Oid role);

/* A copy for one call, that shows only what one of these grants allows. */
extern Sight *sight_within(const Sight *sight, const Layer *layer, const List *grants);

#endif
