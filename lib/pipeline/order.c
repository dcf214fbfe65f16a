#include "pipeline/order.h"

static bool comes_before(const struct ordered_record *a, const struct ordered_record *b)
{
	return a->time != b->time ? a->time < b->time : a->arrival < b->arrival;
}

void order_add(struct order *order, struct record *record)
{
	struct ordered_record added = {record->time, order->arrivals++, record};
	size_t place = order->heap.count;

	array_push(&order->heap, added);

	struct ordered_record *heap = order->heap.items;

	for (; place && comes_before(&added, &heap[(place - 1) / 2]); place = (place - 1) / 2)
		heap[place] = heap[(place - 1) / 2];
	heap[place] = added;
	order->footprint += record->footprint;
}

struct record *order_next(struct order *order, uint64_t time)
{
	struct ordered_record *heap = order->heap.items;

	if (!order->heap.count || heap[0].time > time)
		return NULL;

	struct record *oldest = heap[0].record;
	size_t count = --order->heap.count, place = 0;

	for (size_t child = 1; child < count; place = child, child = 2 * place + 1) {
		child += child + 1 < count && comes_before(&heap[child + 1], &heap[child]);
		if (!comes_before(&heap[child], &heap[count]))
			break;
		heap[place] = heap[child];
	}
	heap[place] = heap[count];
	order->footprint -= oldest->footprint;
	return oldest;
}

void order_free(struct order *order)
{
	array_for_each(entry, &order->heap)
		free(entry->record);
	array_free(&order->heap);
	order->footprint = 0;
}
