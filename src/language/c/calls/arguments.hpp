// Gives a function of C++ its arguments, and reads its result. The library's types are known by their members.
#pragma GCC system_header

namespace ojgrade_call {

template <class T> T &&any();
template <int N> struct rank : rank<N - 1> {};
template <> struct rank<0> {};
using best = rank<9>;
template <bool> struct only {};
template <> struct only<true> { using type = ojgrade_fit; };
template <class T> struct bare { using type = T; using passed = T &; };
template <> struct bare<void> { using type = void; };
template <class T> struct bare<const T> : bare<T> {};
template <class T> struct bare<T &> : bare<T> {};
template <class T> struct bare<T &&> { using type = typename bare<T>::type; using passed = T &&; };
template <class T> struct is_enum { static constexpr bool value = __is_enum(T); };
template <class T> struct is_long_double { static constexpr bool value = false; };
template <> struct is_long_double<long double> { static constexpr bool value = true; };
template <unsigned long... I> struct places {};
template <unsigned long N, unsigned long... I> struct up_to : up_to<N - 1, N - 1, I...> {};
template <unsigned long... I> struct up_to<0, I...> : places<I...> {};
// Lets `get<0>(tuple)` be found beside the tuple.
template <unsigned long> void get(rank<0>);

template <class T> struct plain { static constexpr int code = 0; };
#define OJGRADE_PLAIN(type, letter) \
    template <> struct plain<type> { static constexpr int code = OJGRADE_CODE(letter, sizeof(type)); };
OJGRADE_PLAIN(bool, 'b') OJGRADE_PLAIN(char, 'c') OJGRADE_PLAIN(float, 'd') OJGRADE_PLAIN(double, 'd')
OJGRADE_PLAIN(signed char, 'i') OJGRADE_PLAIN(short, 'i') OJGRADE_PLAIN(int, 'i') OJGRADE_PLAIN(long, 'i')
OJGRADE_PLAIN(long long, 'i') OJGRADE_PLAIN(unsigned char, 'u') OJGRADE_PLAIN(unsigned short, 'u')
OJGRADE_PLAIN(unsigned, 'u') OJGRADE_PLAIN(unsigned long, 'u') OJGRADE_PLAIN(unsigned long long, 'u')

// The result of an overload that is there only where these expressions are valid.
#define OJGRADE_IF(...) -> decltype(void((__VA_ARGS__)), ojgrade_fit())

// Members need no declarations ahead, and no function of the program's is found in their place.
struct values {
    template <class T> static ojgrade_fit take(const char **at, T &value) { return take(at, value, best()); }

    // `add` takes one item, and puts it where it belongs.
    template <class Add> static ojgrade_fit each(const char **at, bool is_map, Add add) {
        ojgrade_node node = ojgrade_read(at);
        ojgrade_fit fit = (is_map ? node.kind == 'm' : node.kind == 'l' || node.kind == 'e') ? OJGRADE_FITS : OJGRADE_MISFIT;
        for (unsigned long index = 0; index < node.count && !fit; index++) fit = add(index);
        return fit;
    }

    template <class... T> static ojgrade_fit record(const char **at, T &...parts) {
        ojgrade_node node = ojgrade_read(at);
        ojgrade_fit fit = node.kind == 'l' && node.count == sizeof...(T) ? OJGRADE_FITS : OJGRADE_MISFIT;
        ojgrade_fit in_turn[] = {fit, (fit = fit ? fit : take(at, parts))...};
        return (void)in_turn, fit;
    }

    template <class T> static typename only<plain<T>::code != 0>::type take(const char **at, T &value, rank<9>) {
        return ojgrade_take_plain(at, plain<T>::code, &value);
    }
    static ojgrade_fit take(const char **at, long double &value, rank<9>) {
        double real = 0;
        ojgrade_fit fit = take(at, real);
        return value = real, fit;
    }
    template <class T> static auto take(const char **at, T &text, rank<8>) OJGRADE_IF(T("", 0UL).find_first_of("")) {
        ojgrade_node node = ojgrade_read(at);
        return text = T(node.text, node.length), node.kind == 's' ? OJGRADE_FITS : OJGRADE_MISFIT;
    }
    template <class T, class K = typename T::key_type, class V = typename T::mapped_type>
    static auto take(const char **at, T &map, rank<7>) OJGRADE_IF(map.emplace(K(), V())) {
        return each(at, true, [&](unsigned long) -> ojgrade_fit {
            K key = K();
            V value = V();
            ojgrade_fit fit = record(at, key, value);
            return map.emplace(static_cast<K &&>(key), static_cast<V &&>(value)), fit;
        });
    }
#define OJGRADE_ADDING(level, add) \
    template <class T, class V = typename T::value_type> \
    static auto take(const char **at, T &items, rank<level>) OJGRADE_IF(items.add(V())) { \
        return each(at, false, [&](unsigned long) -> ojgrade_fit { \
            V item = V(); \
            ojgrade_fit fit = take(at, item); \
            return items.add(static_cast<V &&>(item)), fit; \
        }); \
    }
    OJGRADE_ADDING(6, push_back) OJGRADE_ADDING(5, insert) OJGRADE_ADDING(4, push)
    template <class T> static auto take(const char **at, T &array, rank<3>) OJGRADE_IF(array.fill(array[0])) {
        const char *start = *at;
        if (ojgrade_read(&start).count != array.size()) return OJGRADE_MISFIT;
        return each(at, false, [&](unsigned long index) { return take(at, array[index]); });
    }
    template <class T> static auto take(const char **at, T &pair, rank<2>) OJGRADE_IF(any<typename T::second_type>()) {
        return record(at, pair.first, pair.second);
    }
    template <class T, class V = typename T::value_type>
    static auto take(const char **at, T &optional, rank<2>) OJGRADE_IF(optional.has_value(), optional = V()) {
        return **at == 'n' ? (ojgrade_read(at), OJGRADE_FITS) : take(at, *(optional = V()));
    }
    template <class T, unsigned long... I> static ojgrade_fit parts(const char **at, T &tuple, places<I...>) {
        return record(at, get<I>(tuple)...);
    }
    template <template <class...> class T, class... P>
    static auto take(const char **at, T<P...> &tuple, rank<1>) OJGRADE_IF(get<0>(tuple), T<P...>(P()...)) {
        return parts(at, tuple, up_to<sizeof...(P)>());
    }
    template <class T, class V = typename bare<T>::type> static ojgrade_fit take(const char **at, T *&pointer, rank<1>) {
        return **at == 'n' ? (ojgrade_read(at), OJGRADE_FITS) : block(at, const_cast<V *&>(pointer), best());
    }
    template <class T, unsigned long N> static ojgrade_fit take(const char **at, T (&row)[N], rank<1>) {
        const char *after = *at;
        ojgrade_node node = ojgrade_read(&after);
        if (node.kind != 's') return node.count > N ? OJGRADE_MISFIT : each(at, false, [&](unsigned long index) { return take(at, row[index]); });
        if (plain<T>::code / 16 != 'c' || node.length >= N) return OJGRADE_MISFIT;
        for (*at = after; node.length--;) ((char *)row)[node.length] = node.text[node.length];
        return OJGRADE_FITS;
    }
    // Its result has a type of its own, so that no object is made of a class that no literal can fill.
    struct unknown { operator ojgrade_fit() const { return OJGRADE_UNKNOWN; } };
    template <class T> static unknown take(const char **, T &, rank<0>) { return unknown(); }

    template <class T> static typename only<plain<T>::code != 0>::type block(const char **at, T *&items, rank<1>) {
        const char *after = *at;
        ojgrade_node node = ojgrade_read(&after);
        if (node.kind != 's' || plain<T>::code / 16 != 'c') return listed(at, items);
        return *at = after, items = static_cast<T *>(ojgrade_copy(node.text, node.length, node.length + 1)), OJGRADE_FITS;
    }
    template <class T> static ojgrade_fit block(const char **at, T **&items, rank<1>) { return listed(at, items); }
    template <class T, unsigned long N> static ojgrade_fit block(const char **at, T (*&rows)[N], rank<1>) { return listed(at, rows); }
    template <class T> static auto block(const char **at, T *&items, rank<1>) OJGRADE_IF(T().find_first_of("")) {
        const char *after = *at;
        items = new T[ojgrade_read(&after).count];
        ojgrade_copy(&items, sizeof items, sizeof items);
        return each(at, false, [&](unsigned long index) { return take(at, items[index]); });
    }
    template <class T> static ojgrade_fit block(const char **, T *&, rank<0>) { return OJGRADE_UNKNOWN; }
    template <class T> static ojgrade_fit listed(const char **at, T *&items) {
        const char *after = *at;
        items = static_cast<T *>(ojgrade_room(ojgrade_read(&after).count * sizeof(T)));
        return each(at, false, [&](unsigned long index) { return take(at, items[index]); });
    }

    template <class T> static ojgrade_fit give(const T &value) { return give(value, best()); }

    template <class T> static ojgrade_fit give_all(char kind, const T &items) {
        unsigned long count = 0;
        for (auto item = items.begin(); item != items.end(); ++item) count++;
        ojgrade_give(kind, "", 0, count);
        for (const typename T::value_type &item : items) give(item);
        return OJGRADE_FITS;
    }
    template <class... T> static ojgrade_fit give_record(const T &...parts) {
        ojgrade_give('l', "", 0, sizeof...(T));
        ojgrade_fit in_turn[] = {OJGRADE_FITS, give(parts)...};
        return in_turn[0];
    }
    template <class T, unsigned long... I> static ojgrade_fit give_parts(const T &tuple, places<I...>) {
        return give_record(get<I>(tuple)...);
    }

    template <class T> static typename only<plain<T>::code != 0>::type give(const T &value, rank<9>) {
        return ojgrade_give_plain(plain<T>::code, &value), OJGRADE_FITS;
    }
    static ojgrade_fit give_text(const char *text, unsigned long length) { return ojgrade_give('s', text, length, 0), OJGRADE_FITS; }
    template <class T> static auto give(const T &text, rank<8>) OJGRADE_IF(text.find_first_of(""), give_text(text.data(), 0)) {
        return give_text(text.data(), text.size());
    }
    template <class T> static auto give(const T &map, rank<7>) OJGRADE_IF(any<typename T::mapped_type>()) { return give_all('m', map); }
    template <class T> static auto give(const T &set, rank<6>) OJGRADE_IF(any<T &>().insert(*set.begin()).second) {
        return give_all('e', set);
    }
    template <class T> static auto give(const T &list, rank<5>) OJGRADE_IF(list.max_size(), list.begin()) { return give_all('l', list); }
    template <class T> struct inside : T {
        static const typename T::container_type &of(const T &adapter) { return adapter.*&inside::c; }
    };
    template <class T> static auto give(const T &adapter, rank<4>) OJGRADE_IF(any<typename T::container_type>()) {
        return give(inside<T>::of(adapter));
    }
    template <class T> static auto give(const T &pair, rank<4>) OJGRADE_IF(any<typename T::second_type>()) {
        return give_record(pair.first, pair.second);
    }
    template <class T> static auto give(const T &optional, rank<4>) OJGRADE_IF(optional.has_value(), *optional) {
        return optional.has_value() ? give(*optional) : (ojgrade_give_string(nullptr), OJGRADE_FITS);
    }
    template <template <class...> class T, class... P>
    static auto give(const T<P...> &tuple, rank<3>) OJGRADE_IF(get<0>(tuple), T<P...>(any<P>()...)) {
        return give_parts(tuple, up_to<sizeof...(P)>());
    }
    template <class T> static ojgrade_fit give(T *const &pointer, rank<3>) {
        if (!pointer || plain<typename bare<T>::type>::code / 16 == 'c') ojgrade_give_string((const char *)pointer);
        else ojgrade_give('p', "", 0, 0);
        return OJGRADE_FITS;
    }
    template <class T> static typename only<is_enum<T>::value>::type give(const T &choice, rank<1>) { return give(long(choice)); }
    template <class T> static typename only<is_long_double<T>::value>::type give(const T &real, rank<3>) { return give(double(real)); }
#ifdef OJGRADE_PRINTS
    template <class T> static auto give(const T &object, rank<2>) OJGRADE_IF(any<::std::ostream &>() << object) {
        ::std::ostringstream text;
        return static_cast<::std::ostream &>(text) << object, give(text.str());
    }
#endif
    // Only a class can be without a text. Of any other type, this driver does not know what it means.
    template <class T> static ojgrade_fit give(const T &, rank<0>) {
        return ojgrade_give(__is_class(T) ? 'o' : 'p', "struct", 6, 0), OJGRADE_FITS;
    }
};

template <class T> struct tag { static const char is; };
template <class T> const char tag<T>::is = 0;

template <class T> struct held {
    static void write(ojgrade_slot *slot) { values::give(*static_cast<T *>(slot->object)); }
    static void destroy(void *object) { delete static_cast<T *>(object); }
    static void in(ojgrade_slot *slot, T *object, bool is_own) {
        if (slot->destroy) *ojgrade_new_slot() = *slot;
        slot->object = object, slot->tag = &tag<T>::is, slot->write = write, slot->destroy = is_own ? destroy : nullptr;
    }
};

// Shows a block of items with the lengths of the literal that it was filled from.
struct shaped {
    template <class T> static void give(const char **shape, const T &item, rank<0>) { ojgrade_read(shape), values::give(item); }
    template <class T> static auto give(const char **shape, const T &items, rank<1>) -> decltype(void(&*items + 1)) {
        ojgrade_node node = ojgrade_read(shape);
        if (node.kind != 'l' && node.kind != 'e') return void(values::give(&*items));
        ojgrade_give('l', "", 0, node.count);
        for (unsigned long index = 0; index < node.count; index++) give(shape, (&*items)[index], best());
    }
    template <class T> static void write(ojgrade_slot *slot) {
        const char *shape = slot->tree;
        give(&shape, *static_cast<T **>(slot->object), best());
    }
};

// Hands out the arguments in turn, until one does not fit.
struct arguments {
    ojgrade_slot **given;
    ojgrade_fit fit;

    static void is_known(ojgrade_fit *);
    template <class T, class R = decltype(values::take(nullptr, any<T &>(), best()))>
    auto made(ojgrade_slot *slot, rank<1>) -> decltype(is_known(any<R *>()), new T()) {
        const char *at = slot->tree = ojgrade_tree(slot);
        T *object = new T();
        fit = values::take(&at, *object);
        // What does not fit leaves the slot as it is.
        return held<T>::in(fit ? ojgrade_new_slot() : slot, object, true), object;
    }
    template <class T> T *made(ojgrade_slot *, rank<0>) { return fit = OJGRADE_UNKNOWN, nullptr; }

    template <class T> T *of(ojgrade_slot *slot, T *) {
        if (slot->tag == &tag<T *>::is) return *static_cast<T **>(slot->object);
        return slot->tag == &tag<T>::is ? static_cast<T *>(slot->object) : made<T>(slot, best());
    }
    template <class T, class V = typename bare<T>::type> T **of(ojgrade_slot *slot, T **) {
        // A number that is taken by its address can be changed in place.
        if (plain<V>::code && slot->tag != &tag<V *>::is && (*slot->tree == 'i' || *slot->tree == 'd')) number<V>(slot, best());
        if (slot->tag == &tag<V>::is) return (T **)&slot->object;
        if (slot->tag != &tag<V *>::is && made<V *>(slot, best()) && !fit) slot->write = shaped::write<V>;
        return (T **)slot->object;
    }
    template <class T> typename only<plain<T>::code != 0>::type number(ojgrade_slot *slot, rank<1>) { return of(slot, static_cast<T *>(nullptr)), fit; }
    template <class T> void number(ojgrade_slot *, rank<0>) {}

    template <class T> T *next() { return fit ? nullptr : of(*given++, static_cast<T *>(nullptr)); }
};

// The object that a constructor has made.
template <class T> struct fresh { T *object; };

template <class R> struct result {
    template <class F, class... A> static void keep(ojgrade_slot *slot, A &&...given) {
        using T = typename bare<R>::type;
        held<T>::in(slot, new T(F()(static_cast<A &&>(given)...)), true);
    }
};
template <class R> struct result<R &> {
    template <class F, class... A> static void keep(ojgrade_slot *slot, A &&...given) {
        using T = typename bare<R>::type;
        T &object = const_cast<T &>(F()(static_cast<A &&>(given)...));
        kept(slot, object, best());
    }
    // A number or a text is taken as it is now.
    template <class T> static typename only<plain<T>::code != 0>::type kept(ojgrade_slot *slot, T &value, rank<2>) {
        return held<T>::in(slot, new T(value), true), OJGRADE_FITS;
    }
    template <class T> static auto kept(ojgrade_slot *slot, T &text, rank<1>) OJGRADE_IF(text.find_first_of("")) {
        return held<T>::in(slot, new T(text), true), OJGRADE_FITS;
    }
    template <class T> static ojgrade_fit kept(ojgrade_slot *slot, T &object, rank<0>) {
        return held<T>::in(slot, &object, false), OJGRADE_FITS;
    }
};
template <class T> struct result<fresh<T>> {
    template <class F, class... A> static void keep(ojgrade_slot *slot, A &&...given) {
        held<T>::in(slot, F()(static_cast<A &&>(given)...).object, true);
    }
};
template <> struct result<void> {
    template <class F, class... A> static void keep(ojgrade_slot *, A &&...given) { F()(static_cast<A &&>(given)...); }
};

// `F` calls a function whose parameters are those of the type `Signature`.
template <class F, class Signature> struct function;
template <class F, class... P> struct function<F, void(P...)> {
    template <class G = F, unsigned long... I, class R = decltype(G()(any<typename bare<P>::passed>()...))>
    static ojgrade_fit call(void **taken, ojgrade_slot *slot, places<I...>, rank<1>) {
        result<R>::template keep<F>(
            slot, static_cast<typename bare<P>::passed>(*static_cast<typename bare<P>::type *>(taken[I]))...);
        return (void)taken, OJGRADE_FITS;
    }
    template <class Places> static ojgrade_fit call(void **, ojgrade_slot *, Places, rank<0>) { return OJGRADE_UNKNOWN; }

    static ojgrade_fit attempt(const ojgrade_entry *entry, ojgrade_slot **given, int count, ojgrade_slot *slot) {
        arguments from = {given, OJGRADE_FITS};
        if (count != int(sizeof...(P)) || (entry->role == 'm' && !(*given)->object)) return OJGRADE_MISFIT;
        void *taken[] = {(void *)from.next<typename bare<P>::type>()..., nullptr};
        return from.fit ? from.fit : call(taken, slot, indices(up_to<sizeof...(P)>()), best());
    }
    template <unsigned long... I> static places<I...> indices(places<I...> all) { return all; }
};

}  // namespace ojgrade_call
