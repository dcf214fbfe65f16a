#include "flame_assets.h"

#define ASSET(file) ".incbin \"lib/output/web/assets/" file "\"\n"

#define EMBED(symbol, assets)                                                                      \
	__asm__(".pushsection .rodata\n"                                                           \
		".globl " #symbol "\n"                                                             \
		".hidden " #symbol "\n"                                                            \
		".type " #symbol ", %object\n" #symbol ":\n" assets ".byte 0\n"                    \
		".size " #symbol ", . - " #symbol "\n"                                             \
		".popsection")

/* clang-format off */
EMBED(picture_style, ASSET("picture.css"));
EMBED(page_style, ASSET("colours.css") ASSET("viewer.css") ASSET("timeline.css"));
EMBED(page_body, ASSET("viewer.html"));
EMBED(page_modules,
      ASSET("profile.mjs") ASSET("branch.mjs") ASSET("search.mjs") ASSET("address.mjs")
      ASSET("elements.mjs") ASSET("flame.mjs") ASSET("table.mjs") ASSET("detail.mjs")
      ASSET("cards.mjs") ASSET("toolbar.mjs") ASSET("axis.mjs") ASSET("timeline.mjs")
      ASSET("viewer.mjs"));
/* clang-format on */
