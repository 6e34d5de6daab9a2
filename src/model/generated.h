/*
 * generated.h
 *		What the parts of the generated lane share.
 */
#ifndef METRIC_AGENT_GENERATED_H
#define METRIC_AGENT_GENERATED_H

#include "guard/statement_words.h"
#include "model/chat.h"

/* One question on its way through the lane. */
typedef struct Writing
{
	Answer *answer;
	Wording *wording;
	List *tables;	 /* OpenTable: all that the role may read */
	List *inspected; /* those that the model has been shown */
	Chat chat;
} Writing;

/* generated.c */
extern GuardRequest *generated_guard_request(Asker *asker, const List *tables, const char *sql);
extern Verdict generated_check(Writing *writing, const char *sql);

/* generated_scope.c. If it does take it, sets the wording and the tables inspected. */
extern bool generated_take_question(Writing *writing, const Reading *reading);

/* generated_prompt.c */
extern List *generated_choose_tables(const Writing *writing);
extern void generated_open_chat(Writing *writing);

/* generated_tools.c */

/* The schema of a reply: run_sql, cannot_answer and, if asked for, the tools that only look. */
extern Doc *generated_reply_schema(bool with_lookups);

/* Adds the result of a tool that only looks to the chat. False if the call is not to one. */
extern bool generated_look_up(Writing *writing, const ToolCall *call);

/* Its name and columns; with notes, also what the layer says of them. Marks nothing as inspected.
 */
extern char *generated_describe_table(const Writing *writing, const OpenTable *table,
									  bool with_notes);

extern bool tables_share_key(const Asker *asker, const OpenTable *a, const OpenTable *b);

/* The tables that share a key with an inspected one first, the rest after, and none left out. */
extern List *generated_other_tables(const Writing *writing);

/* Whether an owner's text names nothing that is withheld from the role. */
extern bool generated_may_show(const Writing *writing, const char *text);

#endif
