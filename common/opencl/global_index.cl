// The same as get_global_id(0), which some drivers work out in 32 bits, so that it goes wrong from work-item 2^31 on.
ulong global_index(void) { return (ulong)get_group_id(0) * get_local_size(0) + get_local_id(0); }
