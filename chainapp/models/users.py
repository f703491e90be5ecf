from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    class Role(models.IntegerChoices):
        """Each may do all that those before it may."""

        VIEWER = 1
        ANALYST = 2
        ADMIN = 3

    role = models.PositiveSmallIntegerField(choices=Role, default=Role.ANALYST)

    @property
    def is_analyst(self) -> bool:
        return self.role >= self.Role.ANALYST

    @property
    def is_admin(self) -> bool:
        return self.role >= self.Role.ADMIN
