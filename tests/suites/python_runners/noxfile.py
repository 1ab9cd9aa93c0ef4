import nox


@nox.session(python=False)
def tests(session):
    session.run(*session.posargs)
