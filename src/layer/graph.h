/*
 * graph.h
 *		How models join, and what a name such as a__b__c reaches from one of them.
 *
 * Nothing here knows who asks: callers leave out what the role may not see.
 */
#ifndef METRIC_AGENT_GRAPH_H
#define METRIC_AGENT_GRAPH_H

#include "layer/layer.h"

#define MAX_JOIN_DEPTH 16

/* A join on two models' entities of one name. */
typedef struct Hop
{
	Entity *from;
	Entity *to;
	bool fans_out; /* several rows may match */
} Hop;

/* The way from a model to a dimension or an entity. */
typedef struct Route
{
	List *hops;			  /* NIL if it is on the model itself */
	Model *model;		  /* where it ends */
	Dimension *dimension; /* exactly one of these two */
	Entity *entity;
	bool fans_out;	  /* some hop does */
	const char *name; /* for requests, without a grain */
} Route;

/*
 * The shortest routes that fit a name without its grain. None means that it is out of reach, and
 * several that it is ambiguous; their names then tell them apart where any name can. Routes that
 * fan out are returned only if there is no other.
 */
extern List *graph_resolve(Layer *layer, Model *from, const char *name);

/* The one route that fits a name and does not fan out, or NULL. */
extern Route *graph_group_route(Layer *layer, Model *from, const char *name);

/* Everything that can group the model's rows, nearest first, each under its shortest name. */
extern List *graph_routes(Layer *layer, Model *from);

/* The rest of what it reaches, across one-to-many joins: usable only with "any". */
extern List *graph_fanout_routes(Layer *layer, Model *from);

/* The routes of a metric's first leaf whose names work for all of its leaves. */
extern List *graph_metric_routes(Layer *layer, const Metric *metric);

/* A route to something on the model itself; pass one of the two. */
extern Route *graph_local_route(Dimension *dimension, Entity *entity);

extern int graph_distance(const List *hops);

/* Whether they take the same joins to the same end, whatever their names. */
extern bool route_equal(const Route *a, const Route *b);

#endif
