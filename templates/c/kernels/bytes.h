{#- The primitives that every instruction set spells alike. #}
{{ inline }} {{ v }}bytes {{ v }}splat(uint8_t byte) {
    {{ v }}bytes zero = {0};
    return zero + byte;
}

{{ inline }} {{ v }}bytes {{ v }}load(const void *from) {
    {{ v }}bytes bytes;
    __builtin_memcpy(&bytes, from, sizeof bytes);
    return bytes;
}

{{ inline }} void {{ v }}store({{ v }}bytes bytes, void *to) {
    __builtin_memcpy(to, &bytes, sizeof bytes);
}
