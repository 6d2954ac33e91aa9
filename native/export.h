#ifndef WORDCUE_EXPORT_H
#define WORDCUE_EXPORT_H

#if defined(_WIN32)
#define WORDCUE_API __declspec(dllexport)
#else
#define WORDCUE_API __attribute__((visibility("default")))
#endif

#endif
