/*
 * lane.h
 *		The lanes that need a language model.
 *
 * Each returns false if it is off or leaves the question open, and true once the answer holds an
 * outcome.
 */
#ifndef METRIC_AGENT_LANE_H
#define METRIC_AGENT_LANE_H

#include "question/question.h"

/* The model chooses among governed metrics. Its own decline is left in *decline, not in the answer.
 */
extern bool model_lane_answer(Answer *answer, const Reading *reading, Decline **decline);

/* A baseline to score against: the same tools, with no rules before them or over them. */
extern void model_lane_answer_alone(Answer *answer, const Doc *unused);

/* The model writes SQL, for what the layer cannot express. */
extern bool generated_lane_answer(Answer *answer, const Reading *reading);

/* A baseline for scoring: the model writes SQL from the tables' definitions and nothing else. */
extern void generated_lane_answer_from_schema(Answer *answer, const Doc *previous);

/* Runs an asker's edit of an answer's SQL, which is guarded as a model's would be. */
extern void generated_lane_run_sql(Answer *answer, const char *sql);

/* What the guard would say to the SQL, as an answer to the question if that is not NULL. */
extern List *generated_lane_problems(Asker *asker, const char *sql, const char *question);

#endif
