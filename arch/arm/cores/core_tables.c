/*
 * One row for each core: its name, its title, its implementer and part, its counters and its
 * events. The corrections of the Neoverse cores' slots are those of Arm's telemetry specifications.
 */
#include "event_sets.h"

static const char like_a32[] = "00-1a 1d-1e 60-61 7a 86-87";
static const char like_a57[] =
	"00-05 08-0b 10-1e 40-43 46-48 4c-4d 50-53 56-58 60-6a 6c-6e 70-7a 7c-7e "
	"81-84 86-88 8a-91";
static const char like_a76[] =
	"00-05 08-0b 10-1e 20-26 29-2b 2d 2f 31 34-37 40-48 4c-53 56-58 5c-61 66-6a "
	"6c-7a 7c-7e 81-84 86-88 8a-91 a0";
static const char like_a710[] =
	"00-05 08-0b 10-1e 20-26 29-2b 2d 2f 31 34-37 39-48 4c-53 56-58 5c-61 66-6a "
	"6c-71 73-7a 7c-7e 81-84 86-88 8a-91 a0 4004-4006 4009 400b-400c 4010-4013 "
	"4018-401b 4020-4022 4024-4026 8005-8006 8014 8018 801c 8074-8077 8079 "
	"80bc-80bd 80c0-80c1 80e3 80e7 80eb 80ef";
static const char like_x3[] =
	"00-05 08-0b 10-1e 20-26 29-2b 2d 2f 31 34-37 39-48 4c-53 56-58 5c-61 66-6a "
	"6c-71 73-7a 7c-7e 81-84 86-88 8a-91 a0 4000-4006 4009 400b-400c 4010-4013 "
	"4018-401b 4020-4022 4024-4026 8005-8006 8014 8018 801c 8074-8077 8079 "
	"80bc-80bd 80c0-80c1 80e3 80e7 80eb 80ef";

const struct core_table core_tables[] = {
	{"xscale", "XScale", .counters = 4, .own = {{xscale_events, "00-fe"}}},
	{"xscale1", "first-generation XScale", .counters = 2, .own = {{xscale_events, "00-fe"}}},
	{"armv7", "ARMv7", .common = "00-1d"},
	{"armv8", "ARMv8", .common = "00-3f"},
	{"arm1136", "ARM1136", 0x41b36, 2,
	 .own = {{xscale_events, "00-07 0a-0d"}, {arm11_events, "09-12 ff"}}},
	{"arm1176", "ARM1176", 0x41b76, 2,
	 .own = {{xscale_events, "00-07 0a-0d"}, {arm11_events, "09-ff"}}},
	{"cortex-a5", "Cortex-A5", 0x41c05, 2, .common = "00-15 86-87",
	 .own = {{cortex_a53_events, "c0-c5"}, {cortex_a5_events, "c9"}}},
	{"cortex-a7", "Cortex-A7", 0x41c07, 4, .common = "00-19 1d 60-61 86-87",
	 .own = {{cortex_a53_events, "c0-c5"}, {cortex_a5_events, "c9-ca"}}},
	{"cortex-a8", "Cortex-A8", 0x41c08, 4, .common = "00-12",
	 .own = {{cortex_a8_events, "40-5a"}}},
	{"cortex-a9", "Cortex-A9", 0x41c09, 6, .common = "00-07 09-0d 0f-12",
	 .own = {{cortex_a9_events, "40-a5"}}},
	{"cortex-a15", "Cortex-A15", 0x41c0f, 6,
	 .common = "00-05 08-0b 10-1d 40-43 46-48 4c-4d 50-53 56-58 60-6a 6c-6e 70-76 78-7a "
		   "7c-7e"},
	{"cortex-a17", "Cortex-A17", 0x41c0e, 6,
	 .common = "01-05 08-0b 10-19 1b-1d 40-41 50-51 56-58 60 62-6a 6c 6e-76 78-7a 7c-7e 81 "
		   "8a",
	 .own = {{cortex_a73_events, "c0-eb"},
		 {cortex_a5_events, "ca"},
		 {cortex_a17_events, "db"}}},
	{"cortex-a32", "Cortex-A32", 0x41d01, 6, .common = like_a32,
	 .own = {{cortex_a53_events, "c0-c2 c4-e8"}}},
	{"cortex-a35", "Cortex-A35", 0x41d04, 6, .common = "00-1b 1d-1e 60-61 73-75 77 7a 86-87",
	 .own = {{cortex_a53_events, "c0-c2 c4-e8"}}},
	{"cortex-a53", "Cortex-A53", 0x41d03, 6, .common = like_a32,
	 .own = {{cortex_a53_events, "c0-e8"}}},
	{"cortex-a55", "Cortex-A55", 0x41d05, 6,
	 .common = "00-1e 20-26 29-2b 2d 2f 34-38 40-45 50-53 60-61 66-67 70-7a 86-87 a0 a2",
	 .own = {{cortex_a55_events, "c0-c7 c9-d6 e1-ec"}}},
	{"cortex-a57", "Cortex-A57", 0x41d07, 6, .common = like_a57},
	{"cortex-a72", "Cortex-A72", 0x41d08, 6, .common = like_a57},
	{"cortex-a73", "Cortex-A73", 0x41d09, 6,
	 .common = "00-05 08-0e 10-19 1b-1e 40-41 50-51 56-58 62-67 6a 6c 6e 70-75 77 7a 7c-7e "
		   "8a",
	 .own = {{cortex_a73_events, "c0-c4 d3 d8-da dc de-ec"}}},
	{"cortex-a75", "Cortex-A75", 0x41d0a, 6,
	 .common = "00-05 08-0e 10-19 1b-21 23-26 29-2b 2d 2f-30 34-38 40-41 46-48 50-51 56-58 "
		   "60-61 66-67 6a 6c-75 77 7a 7c-7e 81 8a a0 a2",
	 .own = {{cortex_a73_events, "c0-c4 d3 d8-da dc de-e6 e9-ea"},
		 {cortex_a75_events, "e7-e8 eb-ec"}}},
	{"cortex-a76", "Cortex-A76", 0x41d0b, 6, .common = like_a76},
	{"cortex-a77", "Cortex-A77", 0x41d0d, 6, .common = like_a76},
	{"cortex-a78", "Cortex-A78", 0x41d41, 6,
	 .common = "00-05 08-0b 10-1e 20-26 29-2b 2d 2f 31 34-37 39-48 4c-53 56-58 5c-61 66-6a "
		   "6c-71 73-7a 7c-7e 81-84 86-88 8a-91 a0 4004-4006 4009 400b",
	 .slots = {.count = 6}},
	{"cortex-a510", "Cortex-A510", 0x41d46, 6,
	 .common = "01-0e 10-1e 20-26 2b 2d 2f 34-45 50-53 60-61 66-67 70-7a 86-87 a0 a2 "
		   "4005-4006 4009 400b-4013 4018-401b 4020-4022 4024-4026 8002 8006 8014 8018 "
		   "801c 80e3 80e7 80eb 80ef",
	 .own = {{cortex_a55_events, "c1-c5 c7 c9-cf d4-d6 e1-e4 e7-ec"},
		 {cortex_a510_events, "c8 d0-d1 e5-e6 ed-ee"}},
	 .slots = {.count = 3}},
	{"cortex-a520", "Cortex-A520", 0x41d80, 6,
	 .common = "00-0e 10-1e 20-26 2b 2d 2f 34-45 50-53 60-61 66-67 6e-7a 86-87 a0 a2 "
		   "4005-4006 4009 400b-4013 4018-401b 4020-4022 4024-4026 8002 8006 8014 8018 "
		   "801c 80e3 80e7 80eb 80ef 810c 8110-8111 8114-8117 811c-811d 8120-8121 "
		   "8124-8125 8128-8129 8134-813c 8154-8156 8158-8159 815b-815c 8160-8162 "
		   "8164-8165 8167-8168 816b-816c 818d 81bc-81bd 82fa",
	 .own = {{cortex_a55_events, "c3-c5 c7 d4-d6"},
		 {cortex_a510_events, "c8 d0-d1 e5-e6 ee"},
		 {cortex_a520_events, "d7 da-df ed f0"}},
	 .slots = {.count = 3}},
	{"cortex-a710", "Cortex-A710", 0x41d47, 6, .common = like_a710, .slots = {.count = 5}},
	{"cortex-a715", "Cortex-A715", 0x41d4d, 6,
	 .common = "00-05 08-0e 10-19 1b-1e 20-26 29-2b 2d 2f 31 34-37 39-41 44-45 48 50-53 "
		   "56-58 60-61 66-67 6e-71 73-77 7c-7e 81-84 86-88 8a-91 a0 4000-4006 4009 "
		   "400b-4013 4018-401b 4020-4022 4024-4026 8005-8006 8014 8018 801c 8074-8077 "
		   "8079 80bc-80bd 80c0-80c1 80e3 80e7 80eb 80ef 8108 810c 811d 8128-8129 "
		   "8136-8137 8162",
	 .slots = {.count = 5}},
	{"cortex-a720", "Cortex-A720", 0x41d81, 6,
	 .common = "00-05 08-0e 10-19 1b-1e 20-26 29-2b 2d 2f 31 34-37 39-41 44-45 48 50-53 "
		   "56-58 60-61 66-67 6e-71 73-77 7c-7e 81-84 86-88 8a-91 a0 4000-4006 4009 "
		   "400b-4013 4018-401b 4020-4022 4024-4026 8005-8006 8014 8018 801c 8074-8077 "
		   "8079 80bc-80bd 80c0-80c1 80e3 80e7 80eb 80ef 8108 810c 8110-8117 811c-811d "
		   "8120-8121 8124 8128-812f 8134-813b 8140 8148 8158-8159 815b-815c 8160 8162 "
		   "8164-8165 8167-8168 816a-816b 816d 8171-8173 8284-8285 828c-828d",
	 .slots = {.count = 5}},
	{"cortex-x1", "Cortex-X1", 0x41d44, 6,
	 .common = "00-05 08-0b 10-1e 20-26 29-2b 2d 2f 31 34-37 39-48 4c-53 56-58 5c-61 66-6a "
		   "6c-71 73-7a 7c-7e 81-84 86-88 8a-91 a0 4000-4006 4009 400b",
	 .slots = {.count = 8}},
	{"cortex-x2", "Cortex-X2", 0x41d48, 6, .common = like_a710, .slots = {.count = 8}},
	{"cortex-x3", "Cortex-X3", 0x41d4e, 6, .common = like_x3, .slots = {.count = 8}},
	{"cortex-x4", "Cortex-X4", 0x41d82, 6,
	 .common = "00-05 08-0b 0d-0e 10-1e 20-26 29-2b 2d 2f 31 34-37 39-41 44-48 4c-53 56-58 "
		   "5c-61 66-6a 6c-7a 7c-7e 81-84 86-88 8a-91 a0 4000-4006 4009 400b-4013 "
		   "4018-401b 4020-4022 4024-4026 8004-8006 8014 8018 801c 8040 8074-8077 8079 "
		   "8087 80bc-80bd 80c0-80c1 80e3 80e7 80eb 80ef 810c 8110-811d 8120-8121 8124 "
		   "8128-8148 814a 814c 814e 8150-8155 8158-8159 815b-815c 8160-8162 8164-8165 "
		   "8167-8168 816a-816b 816d 81c0 81d0 81e0 8200 8208 8240 8250 8260",
	 .slots = {.count = 10}},
	{"neoverse-n1", "Neoverse N1", 0x41d0c, 6,
	 .common = "00-05 08-0b 10-1e 20-26 29-2b 2d 2f 31 34-37 40-48 4c-53 56-58 5c-61 66-6a "
		   "6c-71 73-7a 7c-7e 81-84 86-88 8a-91 a0 4000-4003"},
	{"neoverse-n2-r0p2", "Neoverse N2 before r0p3", 0x41d49, 6, .common = like_x3,
	 .slots = {.count = 5, .frontend_penalty = 1, .backend_penalty = 3, .excess = 1},
	 .before_revision = 0x03},
	{"neoverse-n2", "Neoverse N2", 0x41d49, 6, .common = like_x3,
	 .slots = {.count = 5, .frontend_penalty = 1, .backend_penalty = 3}},
	{"neoverse-n3", "Neoverse N3", 0x41d8e, 6,
	 .common = "00-05 08-0e 10-19 1b-1e 20-2b 2d 2f 31-37 39-41 44-45 48 50-53 56-58 60-61 "
		   "66-67 6e-71 73-77 7c-7e 81-84 86-88 8a-91 a0 4000-4006 4009-4013 4018-401b "
		   "4020-4022 4024-4026 8005-8006 8014 8018 801c 8074-8077 8079 80bc-80bd "
		   "80c0-80c1 80e3 80e7 80eb 80ef 8108 810c 8110-8117 811c-811d 8120-8121 8124 "
		   "8128-812f 8134-813b 8140 8148-8149 8152 8154 8158-8159 815b-815c 8160 8162 "
		   "8164-8165 8167-8168 816a-816b 816d 8171-8173 81bc 8285 828d 829a",
	 .slots = {.count = 5, .counts_flushes = true}},
	{"neoverse-v1", "Neoverse V1", 0x41d40, 6,
	 .common = "00-05 08-0b 10-1e 20-26 29-2b 2d 2f 31 34-37 39-48 4c-53 56-58 5c-61 66-6a "
		   "6c-71 73-7a 7c-7e 81-84 86-88 8a-91 a0 4000-4006 4009 400b 8005-8006 "
		   "8074-8077 80bc-80bd 80c0-80c1",
	 .slots = {.count = 8, .frontend_penalty = 4}},
	{"neoverse-v2", "Neoverse V2", 0x41d4f, 6, .common = like_x3,
	 .slots = {.count = 8, .frontend_penalty = 1, .backend_penalty = 3}},
	{"neoverse-v3", "Neoverse V3", 0x41d84, 6,
	 .common = "00-05 08-0e 10-1e 21-26 2d 2f 31 34-37 39-48 4c-53 56-58 5c-61 66-6a 6c-7a "
		   "7c-7f 81-84 86-88 8a-91 4000-4006 4009 4020-4022 4024-4026 8004-8006 8014 "
		   "8018 801c 8040 8074-8077 8079 8087 80bc-80bd 80c0-80c1 80e3 80e7 80eb 80ef "
		   "8108 810c 8110-811d 8120-8121 8124 8128-8148 814a 814c 814e 8154-8155 "
		   "8158-8159 815b-815c 8160-8162 8164-8168 816a-816d 81c0 81d0 81e0 8200 8208 "
		   "8240 8250 8260",
	 .slots = {.count = 10, .counts_flushes = true}},
	{0},
};
