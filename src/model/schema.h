/*
 * schema.h
 *		JSON schemas for tool calls. They only steer a model: code checks every reply regardless.
 */
#ifndef METRIC_AGENT_MODEL_SCHEMA_H
#define METRIC_AGENT_MODEL_SCHEMA_H

#include "model/tools.h"

extern Doc *schema_type(const char *type);
extern Doc *schema_enum(const List *strings);		 /* any string, for NIL */
extern Doc *schema_array(const Doc *item, int most); /* of at least one item */
extern Doc *schema_any_of(const List *schemas);

/* An object with no members but those added. Servers write them in the order of adding. */
extern Doc *schema_object(void);
extern void schema_add(Doc *object, const char *key, const Doc *schema, bool is_required);

/* {"tool": name, "arguments": ...} */
extern Doc *schema_tool_call(const char *name, const Doc *arguments);

/* Any of the five calls. With names, only the asker's metrics and dimensions are admitted. */
extern Doc *schema_of_reply(const Asker *asker, const Reading *reading, bool with_names);

/* For an application's agent. */
extern Doc *schema_of_arguments(Tool tool);

#endif
