"""The routes of `/api/v1`, and the queries that the pages share with them.

Every query starts from a `View`. List a new module's router in `web/app.py`.
"""
