/*
 * access.h
 *		Who is asking, what they may see, and which rows a statement of theirs may read.
 */
#ifndef METRIC_AGENT_ACCESS_H
#define METRIC_AGENT_ACCESS_H

#include "common/attempt.h"
#include "layer/graph.h"

/* Made once per call, and handed down through every stage. */
typedef struct Asker
{
	Layer *layer;
	Oid role;
	const char *role_name;
	const char *on_behalf_of; /* or NULL */
	Oid warehouse_role;		  /* whom statements run as: the layer's reader, or else the role */
	bool is_owner;
	bool is_admitted; /* false if the layer lists roles and none covers this one */
	List *policies;	 /* Policy: those that cover the role; NIL for an owner, or if there are none */
	TimestampTz now; /* metric_agent.now, or else the clock */

	/* Equal for two askers of one layer only if they see the same things and the same rows. */
	const char *cache_key;

	bool reads_no_rows; /* it only wants SQL, so it will not be told a load time */

	struct Sight *sight;		  /* access's own */
	List *grants;				  /* access's own: each policy, with its look-ups made */
	struct FeedLoads *feed_loads; /* warehouse's own: what this call has read so far */
} Asker;

typedef struct ColumnName
{
	TableName table;
	const char *name;
} ColumnName;

/* Everything that a statement reads, through metrics' inputs and filters too. */
typedef struct Reads
{
	List *metrics;
	List *dimensions;
	List *entities;
	List *models;  /* those that a route only passes through, too */
	List *columns; /* ColumnName: those read directly, and not as a dimension or an entity */
} Reads;

/* What the policies that allow all of some Reads grant together. */
typedef struct Clearance
{
	List *policies;				  /* NIL if nothing is restricted */
	const char *min_group_entity; /* or NULL */
	int min_group_size;
	List *narrowing; /* for the card: a phrase for each row filter on the models read */
	List *grants;	 /* access's own */
} Clearance;

/* on_behalf_of may be NULL. If the role is not trusted to pass it, the asker is not admitted. */
extern Asker *access_current_asker(const char *on_behalf_of);

/* Whether the current role owns the layer; the second raises if not. Neither needs a layer. */
extern bool access_is_owner(void);
extern void access_require_owner(void);

/* For an owner about to add SQL to the layer: raises unless it is a member of the reader. */
extern void access_require_reader(const Asker *asker);

/* Whom a statement over these tables (TableName) runs as: nearly always the warehouse role. */
extern Oid access_statement_role(const Asker *asker, const List *tables);

/* Runs a function as a role that the current one could SET ROLE to; raises if it could not. */
extern void access_run_as(const char *role, AttemptFunction function, void *argument);

/* A masked dimension is not seen. A route is seen only if all that it passes through is. */
extern bool access_sees_metric(const Asker *asker, const Metric *metric);
extern bool access_sees_dimension(const Asker *asker, const Dimension *dimension);
extern bool access_sees_entity(const Asker *asker, const Entity *entity);
extern bool access_sees_route(const Asker *asker, const Route *route);

/* The metrics that the asker can ask for: seen, and not private. */
extern List *access_metrics(const Asker *asker);

/* A forbidden decline that repeats the asker's own words, which may be NULL, and nothing else. */
extern Decline *access_forbid(const Asker *asker, const char *words);

extern void reads_add_metric(Reads *reads, Layer *layer, Metric *metric);
extern void reads_add_route(Reads *reads, const Route *route);
extern void reads_add_name(Reads *reads, Layer *layer, Model *from, const char *name);
extern void reads_add_column(Reads *reads, TableName table, const char *name);

/* NULL if no one policy of the asker's allows all of it. */
extern Clearance *access_clear(const Asker *asker, const Reads *reads);

/*
 * The same for SQL that reads these tables (TableName) directly, which fewer policies allow: see
 * direct.c. reads->models must hold the models over them.
 */
extern Clearance *access_clear_direct(const Asker *asker, const Reads *reads, const List *tables,
									  bool is_generated);

/* The asker with no policies but a clearance's; NULL if that takes no rows away. */
extern Asker *access_confined(const Asker *asker, const Clearance *clearance);

/* The way from a model's rows to the entity that min_group counts; NULL if each has several. */
extern Route *access_counted_route(Layer *layer, Model *model, const char *entity);

/* Every row, unmasked: for the extension's own look-ups, whose results askers never see. */
extern Clearance *clearance_unrestricted(void);

/*
 * Whether the model's rows are restricted. If so, *alternatives holds objects in a request's filter
 * syntax, with all values spelt out; a row may be read if it meets any, so NIL closes the model.
 */
extern bool clearance_row_filters(const Asker *asker, const Clearance *clearance,
								  const Model *model, List **alternatives);

/* Whether a column must read as NULL. */
extern bool clearance_masks(const Clearance *clearance, TableName table, const char *column);

#endif
