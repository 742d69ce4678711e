# Put a value in single quotes if it has a colon or a # in it, or starts with a quotation mark.
title: A course on kernel methods
author: Your name

# Where you will publish the site, such as https://example.org/kernels.
# Its notebooks then link to it, and install the library from it.
address:

# The version of this folder's layout. Leave it as it is.
kernelbook_format: 1
