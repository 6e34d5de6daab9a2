/*
 * settings.h
 *		The metric_agent.* settings.
 */
#ifndef METRIC_AGENT_SETTINGS_H
#define METRIC_AGENT_SETTINGS_H

#include "utils/timestamp.h"

extern bool setting_follow_up;
extern bool setting_flush_receipts;
extern int setting_receipt_days;
extern int setting_max_rows;
extern int setting_timeout_ms;
extern int setting_generated_timeout_ms;
extern double setting_generated_max_cost;
extern bool setting_send_whole;
extern bool setting_use_rollups;

/* metric_agent.now, or else the statement's start. */
extern TimestampTz settings_now(void);

#endif
