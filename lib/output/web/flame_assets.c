/* Embeds the flame graph's scripts and style sheets as strings. */
#define EMBED(symbol, file)                                                                        \
	__asm__(".pushsection .rodata\n"                                                           \
		".globl " #symbol "\n"                                                             \
		".hidden " #symbol "\n"                                                            \
		".type " #symbol ", %object\n" #symbol ":\n"                                       \
		".incbin \"lib/output/web/assets/" file "\"\n"                                     \
		".byte 0\n"                                                                        \
		".size " #symbol ", . - " #symbol "\n"                                             \
		".popsection")

EMBED(flame_style, "flame.css");
EMBED(flame_script, "flame.js");
EMBED(page_style, "page.css");
EMBED(page_script, "page.js");
