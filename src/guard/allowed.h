/*
 * allowed.h
 *		The functions, operators and types that checked SQL may name. Each check raises.
 *
 * They take names from a raw parse tree, since analysis can already run code: a cast to a domain
 * does. What passes resolves to a built-in, provided that search_path is pg_catalog, pg_temp.
 */
#ifndef METRIC_AGENT_ALLOWED_H
#define METRIC_AGENT_ALLOWED_H

#include "nodes/parsenodes.h"

#include "guard/expression.h"

extern void allowed_check_function(const List *name, ExpressionSource source);
extern void allowed_check_operator(const List *name, ExpressionSource source);

/* Qualifies the name too, so that no temporary type can stand in for it. */
extern void allowed_check_type(TypeName *type, ExpressionSource source);

/*
 * Whether values of a column's base type can be read and analysed with no code that an ordinary
 * role could have written, such as a check on a domain within it or a range's subtype_diff.
 */
extern bool allowed_type_is_inert(Oid type);

/* A whole SELECT from the layer: it may also aggregate, but reads no system table. */
extern void allowed_check_select(Node *select);

#endif
